from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "botprize.admin_site.site.AdminSite"
